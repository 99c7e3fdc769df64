"""The values of formulas in LibreOffice Calc, which reads them from a file in Excel's format."""

import csv
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
UNKNOWN = "#NAME?"

PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/sheet.xml" ContentType="{TYPE}.worksheet+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}">'
    '<sheets><sheet name="s" sheetId="1" r:id="r"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="r" Type="{RELATIONS}/worksheet" Target="sheet.xml"/></Relationships>',
}


def row(number: int, formula: str) -> str:
    """The file format has a prefix for the newer functions, so a row tries both spellings."""
    newer = re.sub(r"^(INDEX\((?=[A-Z]))?(?=[A-Z])", r"\1_xlfn.", formula)
    cells = ""
    for column, spelling in zip("AB", (formula, newer)):
        # A number is printed in full, and not as a date, a percentage or money.
        text = f'IF(ISTEXT({spelling}),""""&({spelling})&"""",TEXT({spelling},"0.00000000000000E+00"))'
        cells += f'<c r="{column}{number}"><f t="array" ref="{column}{number}">{escape(text)}</f></c>'
    return f'<row r="{number}">{cells}</row>'


def values(formulas: list[str]) -> list[str]:
    """For each formula a number, a text in quotes, `error`, or UNKNOWN. A truth value is 0 or 1."""
    rows = "".join(row(number, formula) for number, formula in enumerate(formulas, 1))
    sheet = f'<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><sheetData>{rows}</sheetData></worksheet>'
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "book.xlsx")
        with zipfile.ZipFile(book, "w") as archive:
            for name, text in {**PARTS, "xl/sheet.xml": sheet}.items():
                archive.writestr(name, text)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "csv", "--outdir", folder, str(book)]
        subprocess.run(command, check=True, capture_output=True)
        with book.with_suffix(".csv").open() as table:
            shown = [newer if plain == UNKNOWN else plain for plain, newer in csv.reader(table)]
    return [tidied(cell) for cell in shown]


def tidied(cell: str) -> str:
    if cell == UNKNOWN or cell.startswith('"'):
        return cell
    return "error" if cell.startswith(("#", "Err:")) else f"{float(cell):.15g}"
