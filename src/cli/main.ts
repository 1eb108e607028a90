#!/usr/bin/env node
import { runCommandLine } from "./program.ts";

runCommandLine(process.argv.slice(2));
