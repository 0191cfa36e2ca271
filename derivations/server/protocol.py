"""The editor's messages."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from derivations.documents.sources.limits import STEP_SECONDS
from derivations.documents.sources.registry import FORMATS, SOURCE_SUFFIXES
from derivations.server.actions import actions
from derivations.server.buffer import Buffer, Part
from derivations.server.session import Session
from derivations.server.views import View, hover

_NOTEBOOKS = types.NotebookDocumentSyncOptions([types.NotebookDocumentFilterWithNotebook("jupyter-notebook")])
_LANGUAGES = {"tex": "latex", "restructuredtext": "rst", "plaintext": "text"}


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("derivations", version("derivations"), types.TextDocumentSyncKind.Full, _NOTEBOOKS)
        self.session = Session(self.report)
        self.with_hints = self.with_marks = True

    def can(self, capability: str) -> Any:
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def configure(self, options: object) -> None:
        if isinstance(options, dict):
            options = options.get("derivations", options)
        if isinstance(options, dict):
            self.with_hints = options.get("hints", self.with_hints) is not False
            self.with_marks = options.get("marks", self.with_marks) is not False
            if "timeout" in options:
                is_time = isinstance(seconds := options["timeout"], int | float) and seconds > 0
                self.session.step_seconds = seconds if is_time else STEP_SECONDS

    def views(self, buffer: Buffer) -> list[View]:
        return [View(buffer, cell, self.workspace.position_codec) for cell in buffer.parts]

    def view(self, uri: str) -> View | None:
        views = (view for buffer in self.session.buffers.values() for view in self.views(buffer))
        return next((view for view in views if view.part.uri == uri), None)

    def publish(self, part: Part, diagnostics: list[types.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(part.uri, diagnostics, part.version)
        )

    def report(self, buffer: Buffer, is_complete: bool) -> None:
        for view in self.views(buffer):
            self.publish(view.part, list(view.diagnostics(self.with_hints)))
        if is_complete and self.can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    def take_in_parts(self, uri: str) -> None:
        """VS Code sends only what has changed in a cell, though whole texts are asked for."""
        whole, codec = self.workspace.get_text_document(uri), self.workspace.position_codec
        self.workspace.text_documents[unquote(uri)] = TextDocument(
            uri, whole.source, whole.version, position_codec=codec
        )

    def part(self, uri: str, is_code: bool = False) -> Part:
        document = self.workspace.get_text_document(uri)
        return Part.of(uri, document.version, document.source, is_code)


def _path(uri: str, language: str) -> Path:
    """A document that has no file yet stands alone, in the format of its language."""
    format = FORMATS.get(_LANGUAGES.get(language, language), FORMATS["markdown"])
    if uri.startswith("file:") and (name := to_fs_path(uri)):
        return Path(name)
    path = Path(Path.cwd().anchor, "untitled", uri.encode(errors="replace").hex()[-100:])
    return path.with_suffix(format.suffixes[0])


server = Server()


@server.feature(types.INITIALIZE)
def _initialise(params: types.InitializeParams) -> None:
    server.configure(params.initialization_options)


@server.feature(types.INITIALIZED)
def _watch_files(_: types.InitializedParams) -> None:
    if server.can("workspace.did_change_watched_files.dynamic_registration"):
        suffixes = ",".join(suffix[1:] for suffix in sorted(SOURCE_SUFFIXES))
        options = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(f"**/*.{{{suffixes}}}")]
        )
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def _configure(params: types.DidChangeConfigurationParams) -> None:
    server.configure(params.settings)
    for buffer in server.session.buffers.values():
        server.report(buffer, True)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _change(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    language = server.workspace.get_text_document(uri).language_id or ""
    server.session.update(uri, _path(uri, language), {None: server.part(uri)})


@server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
@server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def _change_notebook(
    params: types.DidOpenNotebookDocumentParams | types.DidChangeNotebookDocumentParams,
) -> None:
    uri = params.notebook_document.uri
    if notebook := server.workspace.get_notebook_document(notebook_uri=uri):
        for cell in notebook.cells:
            server.take_in_parts(cell.document)
        parts = [server.part(it.document, it.kind == types.NotebookCellKind.Code) for it in notebook.cells]
        _clear(uri, but={part.uri for part in parts})
        server.session.update(uri, _path(uri, "notebook"), dict(enumerate(parts, 1)))


def _clear(uri: str, but: set[str]) -> None:
    for part in buffer.parts.values() if (buffer := server.session.buffers.get(uri)) else ():
        if part.uri not in but:
            server.publish(part, [])


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
@server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def _close(params: Any) -> None:
    uri = (getattr(params, "notebook_document", None) or params.text_document).uri
    _clear(uri, but=set())
    server.session.close(uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _change_on_disk(_: types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams) -> None:
    server.session.check_again()


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    view = server.view(params.text_document.uri)
    if not (shown := view and view.step_at(params.position)):
        return None
    is_markdown = types.MarkupKind.Markdown in (server.can("text_document.hover.content_format") or ())
    return hover(shown, (await server.session.explained(shown)).lines, is_markdown)


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def _marks(params: types.InlayHintParams) -> list[types.InlayHint]:
    view = server.view(params.text_document.uri)
    return list(view.marks(params.range)) if view and server.with_marks else []


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def _actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    view = server.view(params.text_document.uri)
    if not view:
        return []
    # A repair may lie on the left side, away from its step.
    flagged = (
        it for it in view.steps if it.step.fixes and view.diagnostic(it).range.start == params.range.start
    )
    if not (shown := next(flagged, None) or view.step_at(params.range.start)):
        return []
    revision = view.buffer.revision
    calculation = (await server.session.explained(shown)).calculation
    return list(actions(view, shown, calculation)) if view.buffer.revision == revision else []


def serve() -> None:
    try:
        server.start_io()
    finally:
        server.session.stop()
