from itertools import pairwise
from xml.etree import ElementTree

from benchmarks.matching import household
from benchmarks.plotting import plot


def test_a_student_has_a_teacher_with_its_flat_and_its_way_only_by_chance():
    teachers = {(each.flat, each.way) for each in map(household, range(30))}
    students = [household(-number) for number in range(1, 30)]
    assert sum((each.flat, each.way) in teachers for each in students) <= 3


def test_the_names_of_lines_that_end_together_stand_apart():
    series = {"low": [0, 2.0], "middle": [1, 2.1], "high": [-9, 2.2]}
    drawn = ElementTree.fromstring(plot("Gains", [10, 30], series))
    heights = {each.text: float(each.get("y")) for each in drawn if each.text in series}
    assert all(below - above >= 13 for above, below in pairwise(heights[name] for name in reversed(series)))
