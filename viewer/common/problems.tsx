import type { Problem } from "../../src/problems/problem.ts";

export function Problems({ problems, onChoose }: { problems: readonly Problem[]; onChoose?(problem: Problem): void }) {
  if (problems.length === 0) return null;
  return (
    <ul class="problems" aria-label="Problems">
      {problems.map((problem, position) => {
        const { severity, code, message, hint, line, column, file } = problem;
        const place = `${onChoose || !file ? "line " : `${file}:`}${line}:${column}`;
        return (
          <li key={position} class={severity}>
            <code>{code}</code>
            {line !== undefined &&
              (onChoose ? (
                <button type="button" class="link" onClick={() => onChoose(problem)}>
                  {place}
                </button>
              ) : (
                <span class="muted">{place}</span>
              ))}
            <p>
              {message} <span class="muted">{hint}</span>
            </p>
          </li>
        );
      })}
    </ul>
  );
}
