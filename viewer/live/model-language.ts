import { StreamLanguage } from "@codemirror/language";

/** JSON with comments and trailing commas, which CodeMirror's JSON grammar would take for errors. */
export const modelLanguage = StreamLanguage.define({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/\/\/.*/)) return "comment";
    if (stream.match(/"(?:[^"\\]|\\.)*"?/)) return stream.match(/\s*:/, false) ? "propertyName" : "string";
    if (stream.match(/-?\d[\d.eE+-]*/)) return "number";
    if (stream.match(/(true|false|null)\b/)) return "atom";
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});
