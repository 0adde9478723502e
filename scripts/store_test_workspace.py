"""Store a small workspace of the present format, made from the written examples, for the tests to open ever after.

usage: python scripts/store_test_workspace.py    (once for each new format)
"""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from app.commands.build import EXAMPLE
from kg.workspace.format import FORMAT
from stormchain import Workspace

ARCHIVE = Path(__file__).parent.parent / "tests" / "kg" / "workspace" / f"format-{FORMAT}.zip"


def main() -> None:
    with TemporaryDirectory() as folder:
        rows = EXAMPLE.read_text(encoding="utf-8").splitlines()[:60:3]
        posts, workspace = Path(folder, "posts.jsonl"), Workspace(Path(folder, "workspace"))
        posts.write_text("\n".join([*rows, rows[0], "{not JSON"]), encoding="utf-8")
        workspace.add(posts)
        impact = workspace.query("MATCH (e:Impact) RETURN e.id AS id ORDER BY e.sources DESC, id").id[0]
        workspace.corrections.change(impact, place="台山", time="2018-09-16")
        link = workspace.chain("山竹").links[0]
        workspace.corrections.reject_link(link.cause, link.effect)
        workspace.corrections.rename("山竹", "大山竹")
        with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_LZMA) as archive:
            for path in sorted(workspace.path.glob("*.sqlite")):
                archive.write(path, path.name)
    print(f"Wrote {ARCHIVE}")


if __name__ == "__main__":
    main()
