import pytest

from godel.runtime.stages.counters import COUNTERS


@pytest.mark.parametrize("features", COUNTERS.values())
def test_a_text_without_spaces_is_counted_to_its_end(features):
    pasted = "委员会没有作出决定就休会了" * 20
    assert features(pasted + "打开卧室的灯") - features(pasted + "关闭卧室的灯")
