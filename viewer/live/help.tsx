import { Dialog } from "../common/controls.tsx";

const KEYS = [
  ["Space", "Play or pause"],
  ["← →", "Step back or forward"],
  ["Home End", "Go to the start or the end"],
  ["[ ]", "Slower or faster"],
  ["R", "Reset"],
  ["+ - 0", "Zoom in, zoom out, show all"],
  ["W A S D", "Pan"],
  ["I", "Inspect the agent nearest the centre"],
  ["F", "Follow it"],
  ["Esc", "Let it go"],
  ["E", "Open or close the editor"],
  ["T", "Light or dark"],
];

export function Help({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="keys">
        {KEYS.map(([keys, meaning]) => [
          <dt key={keys}>
            {keys.split(" ").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>,
          <dd key={meaning}>{meaning}</dd>,
        ])}
      </dl>
    </Dialog>
  );
}
