import { useLayoutEffect, useRef } from "preact/hooks";

const TYPING = "input:not([type=range], [type=checkbox]), select, [contenteditable], dialog";
/** Keys that a focused control needs for itself. */
const TAKEN: Record<string, RegExp> = {
  "button, summary, [type=checkbox]": /^ $/,
  "[type=range]:not(.timebar)": /^(Arrow|Home|End)/,
};

/** Page-wide keys, by `KeyboardEvent.key`. They rest while the user types. */
export function useShortcuts(actions: Readonly<Record<string, () => void>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const { key, target, ctrlKey, metaKey, altKey } = event;
      if (ctrlKey || metaKey || altKey || !Object.hasOwn(latest.current, key)) return;
      if (target instanceof Element) {
        const taken = Object.entries(TAKEN).some(([control, keys]) => target.matches(control) && keys.test(key));
        // A page that scrolls needs its keys, except inside its player.
        const scrolls = document.querySelector(".player") && !target.closest(".player");
        if (taken || scrolls || target.closest(TYPING)) return;
      }
      event.preventDefault();
      latest.current[key]();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
