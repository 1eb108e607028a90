/** The script of a report. */
import "../style/base.css";
import "../style/world.css";
import "../style/report.css";
import { render } from "preact";
import { unpack } from "../../src/playback/packing.ts";
import type { ReportPage } from "../../src/playback/report-page.ts";
import { bytesOfBase64, pageData } from "../common/page-data.ts";
import { Report } from "./report.tsx";

const bytes = new Blob([bytesOfBase64(JSON.parse(pageData()))]).stream().pipeThrough(new DecompressionStream("gzip"));
new Response(bytes).arrayBuffer().then((buffer) => {
  render(<Report page={unpack<ReportPage>(buffer)} />, document.body.appendChild(document.createElement("div")));
});
