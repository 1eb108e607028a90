/** A thread that shares the synchronous ticks and patch updates of one run. */
import { workerData } from "node:worker_threads";
import { help } from "../compiler/threads/helper.ts";

void help(workerData);
