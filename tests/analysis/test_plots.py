import pytest

from subcatdb.analysis.plots import check_plot_path
from subcatdb.errors import InputError
from subcatdb.messages import Parameter


def test_check_plot_path_accepts_upper_case_suffix(tmp_path):
    assert check_plot_path(str(tmp_path / "plot.PNG"), "plot") == tmp_path / "plot.PNG"


@pytest.mark.parametrize(
    ("file_name", "expected_message"),
    [("plot.tsv", "must end in .png, .svg or .pdf"), ("missing/plot.png", "does not exist")],
)
def test_check_plot_path_names_parameter_in_error(tmp_path, file_name, expected_message):
    with pytest.raises(InputError, match=expected_message) as error_info:
        check_plot_path(tmp_path / file_name, "heatmap")
    assert Parameter("heatmap") in error_info.value.message.parts
