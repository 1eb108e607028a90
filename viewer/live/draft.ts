/** The model's text as the editor has it, beside the file that it came from. Neither overwrites the other unasked. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Project, Revision, ViewerPage } from "../../src/playback/project.ts";
import { download } from "../common/controls.tsx";

export interface Draft {
  /** The project to run: the file's, with the editor's text. */
  readonly project: Project;
  readonly edited: boolean;
  /** The file was saved elsewhere while there were edits here. */
  readonly overtaken: boolean;
  readonly notice?: string;
  /** Whether `save` writes the file, or only downloads the text. */
  readonly canSave: boolean;
  edit(text: string): void;
  revert(): void;
  save(): void;
}

const POLL_MILLISECONDS = 300;

export function useDraft({ project, live }: ViewerPage): Draft {
  const [saved, setSaved] = useState<Revision>({ project, stamp: live?.stamp ?? "" });
  /** `base` is the file's text when editing began. */
  const [edits, setEdits] = useState<{ text: string; base?: string }>();
  const [notice, setNotice] = useState<string>();
  const edited = edits !== undefined && edits.text !== saved.project.text;
  // `teem view` opens the page with the key to its file after the #.
  const key = location.hash.slice(1);
  const canSave = live !== undefined && key !== "";
  const unsaved = useRef(false);
  unsaved.current = edited;

  useEffect(() => {
    addEventListener("beforeunload", (event) => unsaved.current && event.preventDefault());
    if (!live) return;
    follow(live.address, live.stamp, (revision) => {
      setSaved(revision);
      setEdits((now) => (unsaved.current && now?.text !== revision.project.text ? now : undefined));
    }).catch(() => setNotice("Teem's server has stopped, so changes to the file no longer appear here."));
  }, []);

  async function save(): Promise<void> {
    if (!canSave) return download(project.file, edits?.text ?? saved.project.text ?? "");
    if (!edits) return;
    const body = JSON.stringify({ key, text: edits.text, replaces: saved.project.text });
    const request = { method: "PUT", headers: { "content-type": "application/json" }, body };
    const response = await fetch(live.address, request).catch(() => undefined);
    const reason = response?.ok ? undefined : ((await response?.json())?.message ?? "Teem's server has stopped.");
    setNotice(reason && `Not saved. ${reason}`);
    if (!reason) setEdits((now) => now && { ...now, base: edits.text });
  }

  return {
    project: edits ? { ...saved.project, text: edits.text } : saved.project,
    edited,
    overtaken: edited && edits.base !== saved.project.text,
    notice,
    canSave,
    edit: (text) => setEdits({ text, base: edited ? edits.base : saved.project.text }),
    revert: () => setEdits(undefined),
    save,
  };
}

async function follow(address: string, first: string, onRevision: (revision: Revision) => void): Promise<never> {
  for (let stamp = first; ; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const response = await fetch(`${address}?known=${stamp}`);
    if (response.status !== 200) continue;
    const revision: Revision = await response.json();
    stamp = revision.stamp;
    onRevision(revision);
  }
}
