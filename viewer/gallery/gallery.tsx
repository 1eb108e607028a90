/** A folder's models as cards. Each picture is the model's own, drawn from a short run. */
import { useEffect, useState } from "preact/hooks";
import type { GalleryPage, ListedModel } from "../../src/playback/project.ts";
import { Mark, ThemeButton } from "../common/controls.tsx";
import { type Glimpse, glimpse, Thumbnail } from "./thumbnail.tsx";

export function Gallery({ page }: { page: GalleryPage }) {
  const [glimpses, setGlimpses] = useState<readonly Glimpse[]>([]);
  const addressOf = ({ name }: ListedModel) => `/models/${encodeURIComponent(name)}`;
  const titleOf = (seen?: Glimpse) => (typeof seen === "object" ? seen.outline.title : undefined);
  useEffect(() => {
    (async () => {
      for (const model of page.models) {
        const seen = await glimpse(`${addressOf(model)}/project`);
        setGlimpses((earlier) => [...earlier, seen]);
      }
    })();
  }, []);
  return (
    <div class="gallery">
      <header class="masthead">
        <Mark />
        <h1>{page.folder}</h1>
        <p>{page.models.length === 1 ? "1 model" : `${page.models.length} models`}</p>
        <ThemeButton />
      </header>
      {page.models.length === 0 && <p class="waiting">This folder has no models yet. “teem new NAME” makes one.</p>}
      <main class="cards">
        {page.models.map((model, position) => (
          <a class="card" key={model.name} href={addressOf(model)}>
            <Thumbnail glimpse={glimpses[position]} />
            <h2>{model.title ?? titleOf(glimpses[position]) ?? model.name}</h2>
            <p>{model.description}</p>
            <code>{model.file}</code>
          </a>
        ))}
      </main>
    </div>
  );
}
