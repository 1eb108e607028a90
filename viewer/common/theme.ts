/** Light or dark: the system's choice until the user makes one. The colours themselves are in style/base.css. */
import { useEffect, useState } from "preact/hooks";

export type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();
let chosen: Theme | undefined;

function currentTheme(): Theme {
  return chosen ?? (system.matches ? "dark" : "light");
}

function applyTheme(): void {
  document.documentElement.dataset.theme = currentTheme();
  changes.dispatchEvent(new Event("change"));
}

system.addEventListener("change", applyTheme);
applyTheme();

export function toggleTheme(): void {
  chosen = currentTheme() === "dark" ? "light" : "dark";
  applyTheme();
}

export function useTheme(): Theme {
  const [theme, setTheme] = useState(currentTheme);
  useEffect(() => {
    const update = () => setTheme(currentTheme());
    changes.addEventListener("change", update);
    return () => changes.removeEventListener("change", update);
  }, []);
  return theme;
}

export function themeColor(name: "ink" | "muted" | "line" | "surface" | "floor" | "blue"): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
