import os
import threading

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = os.environ.get("PGRL_TEST_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def compiled_rules(tmp_path_factory):
    """Compile the rules that most tests use, into a cache that is not the user's. The others run uncompiled."""
    os.environ.setdefault("PGRL_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    from pgrl_core.checker.rules import judge_rule, playback_rule, rival_rule
    from pgrl_core.engine.background import compile_in_parallel
    from pgrl_core.learners import ALGORITHMS
    from pgrl_core.learners.reinforce import SAMPLER

    usual = ("sarsa", "reinforce", "expected-sarsa", "q-learning", "neuron")
    rules = [*(ALGORITHMS[name].rule for name in usual), SAMPLER, judge_rule(False), judge_rule(True)]
    compile_in_parallel([*rules[::-1], rival_rule("sarsa"), playback_rule(False)])


@pytest.fixture(scope="session")
def every_rule_compiled(compiled_rules):
    from pgrl_core.engine.background import compile_in_parallel
    from pgrl_core.learners import ALGORITHMS

    compile_in_parallel(algorithm.rule for algorithm in ALGORITHMS.values())


@pytest.fixture(autouse=True)
def no_thread_is_left_running():
    yield
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("pgrl")]
