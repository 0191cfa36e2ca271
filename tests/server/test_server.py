"""The language server, through the protocol. The tests share one server."""

import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = [pytest.mark.asyncio(loop_scope="module")]

TRUE, FALSE = "$$ (a + b)^2 = a^2 + 2ab + b^2 $$", "$$ (a + b)^2 = a^2 - 2ab + b^2 $$"
UNDECIDED = "Hence\n$$ u + u = u + f(v) $$"
ERROR, HINT = types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Hint
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(99, 0))


@pytest_lsp.fixture(
    scope="module",
    loop_scope="module",
    config=ClientServerConfig([sys.executable, "-m", "derivations", "server"]),
)
async def client(lsp_client: LanguageClient):
    lsp_client.reports = {}
    lsp_client.protocol.fm.features["textDocument/publishDiagnostics"] = lambda params: (
        lsp_client.reports.setdefault(params.uri, []).append(params)
    )
    for request in (types.WORKSPACE_INLAY_HINT_REFRESH, types.CLIENT_REGISTER_CAPABILITY):
        lsp_client.protocol.fm.features[request] = lambda _: None
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


async def until(condition):
    async with asyncio.timeout(120):
        while not (found := await condition()):
            await asyncio.sleep(0.05)
    return found


class Document:
    def __init__(self, client, uri, text, language="markdown"):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.id = types.TextDocumentIdentifier(uri)
        item = types.TextDocumentItem(uri, language, 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def write(self, text):
        self.text, self.version = text, self.version + 1
        versioned = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, [change]))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    async def shows(self, *severities):
        """Waits until the diagnostics of the present version are these."""

        async def report():
            last = self.client.reports.get(self.uri, [None])[-1]
            is_current = last and last.version == self.version
            return is_current and tuple(it.severity for it in last.diagnostics) == severities and last

        return (await until(report)).diagnostics

    async def marks(self, count=1):
        async def marks():
            found = await self.client.text_document_inlay_hint_async(
                types.InlayHintParams(self.id, EVERYWHERE)
            )
            return len(found) >= count and found

        return await until(marks)

    async def hover(self, line, character):
        params = types.HoverParams(self.id, types.Position(line, character))
        return (found := await self.client.text_document_hover_async(params)) and found.contents.value

    async def apply(self, title, position):
        params = types.CodeActionParams(self.id, types.Range(position, position), types.CodeActionContext([]))

        async def offered():
            return [
                it for it in await self.client.text_document_code_action_async(params) if title in it.title
            ]

        (edit,) = (await until(offered))[0].edit.changes[self.uri]
        lines = self.text.splitlines(keepends=True)
        start, end = (
            len("".join(lines[: it.line])) + it.character for it in (edit.range.start, edit.range.end)
        )
        self.write(self.text[:start] + edit.new_text + self.text[end:])


@pytest.fixture
def edit(client, tmp_path):
    opened = []

    def edit(name, text):
        opened.append(Document(client, (tmp_path / name).as_uri(), text))
        return opened[-1]

    yield edit
    for document in opened:
        document.close()


async def test_an_error_comes_and_goes_with_the_unsaved_text(edit):
    document = edit("notes.md", f"Words.\n\n{FALSE}\n")
    (error,) = await document.shows(ERROR)
    assert error.range.start.line == 2 and "fails at" in error.message
    document.write(f"More.\n\nWords.\n\n{TRUE}\n")
    await document.shows()
    assert [(it.label, it.position.line) for it in await document.marks()] == [("✓", 4)]
    document.write(f"More.\n\nWords.\n\n{FALSE}\n")
    await document.shows(ERROR)


async def test_positions_count_utf_16_units_and_any_line_end(edit):
    document = edit("notes.md", f"Words.\r\n\r\n😀 {TRUE}\r\n")
    assert (await document.marks())[0].position == types.Position(2, 3 + TRUE.index("="))


async def test_hints_can_be_turned_off(client, edit):
    document = edit("notes.md", UNDECIDED)
    await document.shows(HINT)
    for is_on, severities in ((False, ()), (True, (HINT,))):
        settings = types.DidChangeConfigurationParams({"derivations": {"hints": is_on}})
        client.workspace_did_change_configuration(settings)
        await document.shows(*severities)


async def test_hover_shows_the_reading_and_the_calculation_or_the_counterexample(edit):
    document = edit("notes.md", f"{TRUE}\n\nWords.\n\n{FALSE.replace('a', 'c')}")
    await document.shows(ERROR)
    proof, slip = await document.hover(0, 20), await document.hover(4, 20)
    assert proof.startswith("```text\nproved\nread as: ") and "\n\n" in proof
    assert "refuted" in slip and "fails at" in slip and await document.hover(2, 0) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", FALSE),
        ("a.md", "So " + FALSE.replace("$$", "$").replace("$ ", "$").replace(" $", "$") + " here."),
        ("a.tex", f"Words {FALSE}"),
        ("a.rst", f"Words\n\n.. math::\n\n   {FALSE.strip('$ ')}\n"),
    ],
)
async def test_no_check_is_inserted_in_each_format(edit, name, text):
    document = edit(name, text)
    (error,) = await document.shows(ERROR)
    await document.apply("Do not check", error.range.start)
    assert "no-check" in document.text
    await document.shows()


async def test_the_squiggle_is_on_the_slip_and_the_quick_fix_mends_it(edit):
    document = edit("notes.md", f"𝛼 {FALSE}\n")
    (error,) = await document.shows(ERROR)
    assert (error.range.start.character, error.range.end.character) == (22, 23)
    document.write(f"{FALSE}\n")
    (error,) = await document.shows(ERROR)
    await document.apply("Replace - with +", error.range.start)
    assert document.text == f"{TRUE}\n"
    await document.shows()


async def test_the_offered_premise_closes_the_step(edit):
    document = edit("notes.md", "Let $A$ be a matrix. Then\n$$ x^\\top A y = y^\\top A x $$\n")
    (hint,) = await document.shows(HINT)
    await document.apply("Assume", hint.range.start)
    assert (await document.marks())[0].position.line == 2


async def test_skipped_lines_are_written_out_and_proved(edit):
    text = "\\begin{align}\n  \\sum_{i=1}^n (2i + 1)\n  &= n^2 + 2n\n\\end{align}\n"
    document = edit("notes.tex", text)
    await document.apply("Write out", (await document.marks())[0].position)
    rows = document.text.count("&=")
    assert rows > 1 and len(await document.marks(rows)) == rows


async def test_a_preamble_reaches_its_chapter_unsaved_and_from_the_disk(client, edit, tmp_path):
    preamble = r"\newcommand{\twice}{%d}"
    main = r"\input{macros} \begin{document} \[ x + x = \twice x \] \end{document}"
    for name, text in {"main.tex": main, "macros.tex": preamble % 3}.items():
        (tmp_path / name).write_text(text)
    document = edit("main.tex", main)
    await document.shows(ERROR)
    macros = Document(client, (tmp_path / "macros.tex").as_uri(), preamble % 2)
    await document.shows()
    macros.close()
    await document.shows(ERROR)
    (tmp_path / "macros.tex").write_text(preamble % 2)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
    await document.shows()


async def test_half_typed_text_is_survived(edit):
    document = edit("notes.md", "")
    typed = r"$$ \frac{\sum_{i=1}^n \left( i \right)}{1} = n $$" + "\n\n" + FALSE
    for length in range(len(typed) + 1):
        document.write(typed[:length])
        await asyncio.sleep(0.005)
    document.write(FALSE)
    await document.shows(ERROR)


async def test_a_document_without_a_file_is_read_by_its_language(client):
    document = Document(client, "untitled:Untitled-1", r"\[ x + x = 3x \] % \[ y + y = 3y \]", "latex")
    await document.shows(ERROR)
    document.close()


async def test_a_notebook_has_its_diagnostics_in_its_cells(client, tmp_path):
    uri = (tmp_path / "a.ipynb").as_uri()
    kinds, texts = (
        (types.NotebookCellKind.Code, types.NotebookCellKind.Markup),
        (f"# {FALSE}", f"Words.\n\n{FALSE}"),
    )
    cells = [types.NotebookCell(kind, f"cell:{number}") for number, kind in enumerate(kinds)]
    items = [
        types.TextDocumentItem(it.document, "markdown", 1, text)
        for it, text in zip(cells, texts, strict=True)
    ]
    notebook = types.NotebookDocument(uri, "jupyter-notebook", 1, cells)
    client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, items))

    async def reported(version):
        return next(
            (it.diagnostics for it in client.reports.get("cell:1", ())[::-1] if it.version == version), None
        )

    assert (await until(lambda: reported(1)))[0].range.start.line == 2
    assert not client.reports["cell:0"][-1].diagnostics

    typed = types.TextDocumentContentChangePartial(types.Range(*[types.Position(0, 0)] * 2), "More.\n\n")
    change = types.NotebookDocumentCellContentChanges(
        types.VersionedTextDocumentIdentifier(2, "cell:1"), [typed]
    )
    event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(text_content=[change]))
    versioned = types.VersionedNotebookDocumentIdentifier(2, uri)
    client.notebook_document_did_change(types.DidChangeNotebookDocumentParams(versioned, event))
    assert (await until(lambda: reported(2)))[0].range.start.line == 4
