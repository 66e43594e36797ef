import pytest

from holdsup.core.errors import DamagedFileError
from holdsup.core.tables import parse_number, read_table, read_tables


def values(text):
    return [record.values for record in read_table(text).records]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,234.5", 1234.5),
        ("−0.5", -0.5),
        ("0.5-", -0.5),
        ("(12)", -12),
        ("60%", 60),
        ("$3", 3),
        ("1e-3", 0.001),
        ("０．５", 0.5),
        ("nan", None),
        ("1e999", None),
        ("3-5", None),
        ("1.2.3", None),
    ],
)
def test_numbers_as_people_write_them(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    "text",
    [
        "site,rain,cost\nnorth,1.5,1200\nsouth,2.25,900\n",
        "site\train\tcost\nnorth\t1.5\t1200\nsouth\t2.25\t900",
        "sep=;\nsite;rain;cost\nnorth;1,5;1.200\nsouth;2,25;900\n",
        'Survey,,\n,,\nsite,rain,cost\nnorth,1.5,"1,200"\n\nsouth,2.25,900\n',
        "# exported\nsite, rain, cost\nnorth, 1.5, 1200\nsite, rain, cost\nsouth, 2.25, 900\n",
    ],
    ids=["plain", "tabs", "European", "title and blank rows", "comment and repeated header"],
)
def test_one_table_saved_in_several_ways(text):
    assert read_table(text).columns == ("site", "rain", "cost")
    assert values(text) == [("north", 1.5, 1200), ("south", 2.25, 900)]


def test_a_row_of_units_joins_the_header():
    table = read_table("site,rain,days\n,mm,-\nnorth,1.5,3\nsouth,2.5,4\n")
    assert table.columns == ("site", "rain mm", "days")
    assert [record.line for record in table.records] == [3, 4]


def test_the_header_rows_of_a_pandas_summary_are_joined():
    text = ",,score,score\n,,mean,std\nmethod,task,,\nridge,a,0.8,0.01\nridge,b,0.7,0.02\nforest,a,0.9,0.03\n"
    assert read_table(text).columns == ("method", "task", "score mean", "score std")
    assert values(text)[0] == ("ridge", "a", 0.8, 0.01)


def test_a_row_of_groups_above_the_header_names_only_what_needs_it():
    table = read_table("Run,Tides,,Winds,\nmethod,acc,f1,acc,loss\nridge,0.8,0.7,0.6,0.5\nforest,1,2,3,4\n")
    assert (table.columns, len(table.records)) == (("method", "Tides acc", "f1", "Winds acc", "loss"), 2)


def test_row_names_without_a_heading_get_a_column():
    assert values('"rain","cost"\n"north",1.5,3\n"south",2.5,4\n')[1] == ("south", 2.5, 4)


def test_a_missing_value_is_none_but_the_word_none_is_a_name():
    assert values("filter,score\nnone,n/a\nbox,0.5\n") == [("none", None), ("box", 0.5)]


def test_a_field_over_several_lines_keeps_the_line_numbers_right():
    table = read_table('note,score\n"two\nlines",1\nlast,2\n')
    assert [record.line for record in table.records] == [2, 4]


def test_overlong_and_cut_rows_are_left_out():
    table = read_table("a,b,c\nx,1,2\ny,1,2,3\nz,3,4\nw,5")
    assert table.ragged_lines == (3, 5)
    assert [record.values[0] for record in table.records] == ["x", "z"]


@pytest.mark.parametrize(
    "printed",
    [
        "np.float64(0.843)",
        "numpy.float32(8.43e-01)",
        "tensor(0.8430)",
        "tensor([0.8430])",
        "tensor(0.8430, device='cuda:0', grad_fn=<MeanBackward0>)",
        "array([0.843], dtype=float32)",
        "Array(0.843, dtype=float32, weak_type=True)",
        "tf.Tensor(0.843, shape=(), dtype=float32)",
        "<tf.Tensor: shape=(), dtype=float32, numpy=np.float32(0.843)>",
        "Decimal('0.843')",
    ],
)
def test_a_scalar_as_a_library_prints_it(printed):
    assert parse_number(printed) == 0.843
    assert values(f'run,score,n\na,{printed},3\nb,"{printed}",4\n') == [("a", 0.843, 3), ("b", 0.843, 4)]


def test_a_printed_list_is_no_number_and_a_printed_nan_is_missing():
    assert values('run,score\na,"tensor([0.1, 0.2])"\nb,np.float64(nan)\n') == [
        ("a", "tensor([0.1, 0.2])"),
        ("b", None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "baseline,0.812,0.794\ndropout,0.825,0.809\n",
        "baseline;0,812;0,794\ndropout;0,825;0,809\n",
        "baseline,0.75,0.8\ndropout,0.825,0.809\n",
        "chance,0.5,0.5\ndropout,0.825,0.809\n",
        "baseline,,0.794\ndropout,0.825,0.809\n",
        "baseline,inf,0.794\ndropout,0.825,0.809\n",
        "baseline,812,794\ndropout,825,809\n",
        "accuracy,0.8\nloss,12.5\n",
        "full model,0,0.5\nfull model,1,0.93\n",
        "0,2.31,0.11\n1,1.2,0.56\n",
        "baseline,0.812,0.794\n",
    ],
)
def test_a_table_with_no_header_keeps_its_first_row(text):
    table = read_table(text)
    assert (table.columns[0], len(table.records)) == ("column 1", text.count("\n"))


@pytest.mark.parametrize(
    "header",
    [
        "method,0.812,0.794",
        "noise,0.1,0.25",
        "width,128,256",
        "site,2019,2020",
        ",0,1",
        "site,5,all",
        "shots,0,5",
    ],
)
def test_numbers_can_head_columns(header):
    assert read_table(f"{header}\nridge,0.825,0.809\nforest,0.843,0.831\n").columns == tuple(
        header.split(",")
    )


FIRST = "method,seed,accuracy\nridge,1,0.8\nforest,1,0.9\n"


@pytest.mark.parametrize("between", ["", "\n", ",,\n", "\nTimings\n"])
@pytest.mark.parametrize("header", ["size,seconds", "size,seconds,joules", "size,seconds,joules,bytes"])
@pytest.mark.parametrize("length", [1, 9])
def test_an_appended_table_is_read_by_itself(between, header, length):
    width = header.count(",") + 1
    text = f"{FIRST}{between}{header}\n" + f"{','.join('5' * width)}\n" * length
    first, second = read_tables(text)
    assert [record.values for record in first.records] == [("ridge", 1, 0.8), ("forest", 1, 0.9)]
    assert second.columns == tuple(header.split(","))
    assert [record.values for record in second.records] == [(5,) * width] * length
    with pytest.raises(DamagedFileError, match=f"line {second.line} looks like the header of a second"):
        read_table(text)


def test_a_header_that_comes_back_continues_its_table():
    assert [len(t.records) for t in read_tables(f"{FIRST}size,seconds\n1,2\n" * 2)] == [4, 2]


@pytest.mark.parametrize("row", ["tree,failed,failed", "tree,n/a,timeout", "tree,crashed", "ridge,all,error"])
@pytest.mark.parametrize("between", ["", "\n"])
def test_a_failed_run_is_no_header(between, row):
    assert len(values(f"{FIRST}{between}{row}\nlasso,1,0.7\n")) == 4
