const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["latex", "tex", "markdown", "restructuredtext", "quarto", "rmd", "mdx"];
// These suffixes have no language unless another extension gives them one.
const OTHER_FILES = "**/*.{txt,qmd,Rmd,mdx,myst,rst}";

let client;

exports.activate = async () => {
  const settings = workspace.getConfiguration("derivations");
  client = new LanguageClient(
    "derivations",
    { command: settings.get("command"), args: ["server"] },
    {
      documentSelector: [
        ...["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
        { scheme: "file", pattern: OTHER_FILES },
        { notebook: "jupyter-notebook", language: "markdown" },
      ],
      initializationOptions: settings,
      synchronize: { configurationSection: "derivations" },
    },
  );
  await client.start();
};

exports.deactivate = () => client?.stop();
