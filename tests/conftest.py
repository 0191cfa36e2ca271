import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Write files into an empty project, and go there."""

    def write(files):
        for name, text in files.items():
            path = tmp_path / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        monkeypatch.chdir(tmp_path / "project")

    return write
