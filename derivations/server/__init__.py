"""The language server.

    protocol    the editor's messages
    session     the open documents, and what is checked when
    buffer      one open document, with what is known of its steps
    views       diagnostics, hovers and marks
    actions     quick fixes
    process     a worker that can be awaited, and killed
    shown       what the server and the workers hand to each other
    work        what runs in the workers

Only the workers load the prover, so the server itself always answers at once.
"""
