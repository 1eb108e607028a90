/** The script of the viewer's page and the gallery's. */
import "uplot/dist/uPlot.min.css";
import "./style/base.css";
import "./style/world.css";
import "./style/live.css";
import "./style/settings.css";
import "./style/diagram.css";
import "./style/inspector.css";
import "./style/dialog.css";
import "./style/editor.css";
import "./style/gallery.css";
import { render } from "preact";
import type { GalleryPage, ViewerPage } from "../src/playback/project.ts";
import { pageData } from "./common/page-data.ts";
import { Gallery } from "./gallery/gallery.tsx";
import { Viewer } from "./live/viewer.tsx";

const page: ViewerPage | GalleryPage = JSON.parse(pageData());
render(
  page.kind === "gallery" ? <Gallery page={page} /> : <Viewer page={page} />,
  document.body.appendChild(document.createElement("div")),
);
