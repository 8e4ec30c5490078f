import shutil
from pathlib import Path

import pytest

import santafe


def test_import_is_light(run_python):
    program = """
        import gc, sys
        import santafe

        kernels = [x for x in gc.get_objects() if type(x).__name__ == "CPUDispatcher"]
        ours = [x for x in kernels if x.__module__.startswith("santafe")]
        assert ours
        print([x for x in ours if x.signatures])
        print([name for name in ("sympy", "matplotlib", "torch") if name in sys.modules])
    """
    assert run_python(program).split() == ["[]", "[]"]


@pytest.mark.slow
def test_an_install_with_nowhere_to_cache(run_python, tmp_path):
    package = tmp_path / "santafe"
    source = Path(santafe.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    # Permissions do not stop root, but a file where a folder is needed stops everyone.
    for folder in [package, *filter(Path.is_dir, package.rglob("*"))]:
        (folder / "__pycache__").touch()
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")
    program = """
        import santafe as sf
        from santafe._kernels.aligned_counts import count_types

        print(sf.__file__)
        print(sf.Multiperiodic(c=1).num_types(18), count_types.stats.cache_path)
    """
    places = ["HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"]
    printed = run_python(
        program, cwd=tmp_path, PYTHONPATH=str(tmp_path), **dict.fromkeys(places, nowhere)
    )
    location, result = printed.splitlines()
    assert Path(location).parent.samefile(package)
    assert result == "7 None"


@pytest.mark.slow
def test_the_memory_of_chunks_does_not_grow_with_the_stream(run_python):
    program = """
        import psutil
        import santafe as sf

        me, process = psutil.Process(), sf.SantaFe(sf.Multiperiodic(c=1))
        used = [me.memory_info().rss for _ in process.chunks(2**27, size=2**20)]
        print(max(used[16:]) - max(used[:16]))
    """
    # The stream weighs 1,152 MiB and its bits alone 128; the allocator may keep a few chunks.
    assert int(run_python(program, NUMBA_NUM_THREADS="2")) < 4 * 9 * 2**20


@pytest.mark.slow
def test_subpackages_load_when_they_are_used(run_python):
    program = """
        import sys
        import santafe as sf

        print("santafe.fit" in sys.modules, "fit" in dir(sf), hasattr(sf, "nothing"))
        print(sf.fit.scaling_law.__name__, "pysat" in sys.modules)
    """
    assert run_python(program).split() == ["False", "True", "False", "scaling_law", "False"]


@pytest.mark.slow
def test_an_edited_helper_reaches_a_cached_kernel(run_python, tmp_path):
    source = Path(santafe.__file__).parent
    shutil.copytree(source, tmp_path / "santafe", ignore=shutil.ignore_patterns("__pycache__"))
    places = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    program = (
        "import santafe as sf; print(sf.SantaFe(sf.Multiperiodic(1)).knowledge(range(1, 30)))"
    )
    before = run_python(program, cwd=tmp_path, **places)
    assert list((tmp_path / "cache").rglob("*.nbc"))
    helper = tmp_path / "santafe" / "_kernels" / "random_numbers.py"
    helper.write_text(helper.read_text().replace("_U(31)", "_U(1)"))
    assert run_python(program, cwd=tmp_path, **places) != before
