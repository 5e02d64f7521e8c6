"""Past the limits of docs/limits.md, a file is refused with the limit's name."""

import zipfile

import openpyxl
import pytest

from pgrl_core import InputError
from pgrl_core.checker.typed import observe
from pgrl_core.files import sheets, toml_file
from pgrl_core.files.problem_file import load_problem
from pgrl_core.files.sheets import Source, read_source
from pgrl_core.files.steps_file import read_steps
from pgrl_core.files.table_file import read_table
from pgrl_core.lessons.typesetting import typeset


@pytest.mark.parametrize(
    ("read", "start", "piece", "count", "limit"),
    [
        (read_steps, "state,action,reward\n", "1,a,1\n", 500_000, "500,000 rows"),
        (read_steps, "state,action,reward", ",x", 2_000, "2,000 columns"),
        (read_steps, "", "(1,a,1)", 1_000_001, "1,000,000 brackets"),
        (read_table, "", "Q(", 1_000_001, "1,000,000 brackets"),
        (read_table, "", "1,", 4_000_001, "4,000,000 cells"),
        (read_table, "1," * 3_000 + "\n", "1,2\n", 3_000, "4,000,000 cells"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "",
)
def test_sheets(read, start, piece, count, limit):
    with pytest.raises(InputError, match=f"limit of {limit}"):
        read(Source("big", start + piece * count))


def test_a_table_of_zeros_for_steps_that_never_repeat():
    with pytest.raises(InputError, match="limit of 4,000,000 cells"):
        observe(Source("steps", " ".join(f"(s{n}, a{n}, 0)" for n in range(2_001))), None, None)


@pytest.mark.parametrize(
    ("start", "piece", "count", "message"),
    [
        ("", "a.", 100_000, "nested too deeply"),
        ("a = ", "[", 100_000, "nested too deeply"),
        ("a = ", "{ b = ", 100_000, "nested too deeply"),
        ("a = " + "[ " * 20, "]", 20, "nested too deeply"),
        ("a = [", "{},", 400_000, "400,000 rows"),
        ("a = [", "1,", 2_000_001, "2,000,000 values"),
        ("", "„", 100_000, "not valid TOML"),
        ("", '\\"""', 100_000, "not valid TOML"),
    ],
)
def test_toml(tmp_path, start, piece, count, message):
    (path := tmp_path / "big.toml").write_text(start + piece * count, "utf-8")
    with pytest.raises(InputError, match=message):
        load_problem(path)


@pytest.mark.parametrize(("read", "limit"), [(load_problem, toml_file.MAX_BYTES), (read_source, sheets.MAX_BYTES)])
def test_size(tmp_path, read, limit):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(InputError, match=f"limit of {limit // 10**6} MB"):
        read(tmp_path / "big.txt")


def test_a_stray_cell_far_out_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CL1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="unpacked"):
        read_source(tmp_path / "far.xlsx")


def open_document(path, rows_between, columns_before):
    """Two cells with a value, and then the empty rows with which LibreOffice fills a formatted sheet."""
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    gap = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    blank = '<table:table-cell table:number-columns-repeated="{}"/>'.format
    rows = gap(1, cell) + gap(rows_between, blank(1)) + gap(1, blank(columns_before) + cell) + gap(40_000, blank(1024))
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        packed.writestr("content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>')
    return path


def test_a_stray_cell_far_out_in_an_open_document(tmp_path):
    assert read_source(open_document(tmp_path / "near.ods", 1, 1)).text == "1\t\n\t\n\t1\n"
    with pytest.raises(InputError, match="unpacked"):
        read_source(open_document(tmp_path / "far.ods", 1_000_000, 90))


@pytest.mark.parametrize("latex", [r"\left(" * 20 + "x" + r"\right)" * 20, r"\left(\rule{1em}{99999em}\right)"])
def test_formulas(latex):
    with pytest.raises(InputError, match="nested too deeply, or too large"):
        typeset(latex)


def test_options_of_an_environment():
    with pytest.raises(InputError, match="too deeply"):
        load_problem("gym:FrozenLake-v1,desc=" + "[a," * 9 + "]" * 9)
