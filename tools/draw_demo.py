"""Run `memdb demo`, and save what it prints as docs/images/demo.svg."""

import re
from pathlib import Path

from memdb.cli.demo import demo
from memdb.cli.output import console

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "demo.svg"


def main() -> None:
    console.record, console.width = True, 100
    demo()
    picture = console.export_svg(title="memdb demo", unique_id="demo")
    PICTURE.write_text(re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.S), encoding="utf-8")  # no web fonts


if __name__ == "__main__":
    main()
