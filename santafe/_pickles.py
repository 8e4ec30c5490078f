"""Where to find the classes that pickles of release 0.1.0 name."""

import importlib
import sys
from types import ModuleType
from typing import Any

# For each former module, its classes and their homes today.
_MOVED = {
    "_column": {"Column": "_frequencies.level_values.LevelValues"},
    "_distributions": {
        "Listed": "_frequencies.listed.Listed",
        "Zipf": "_frequencies.zipf.Zipf",
    },
    "_iid": {"IID": "_narrations.iid.IID"},
    "_kernels.scattered": {"Dials": "_kernels.random_hand_tokens.ClockSettings"},
    "_kernels.standard": {"Slope": "_kernels.standard_periods.Slope"},
    "_law": {
        "ScalingLaw": "_learning.scaling_law.ScalingLaw",
        "expected_cross_entropy": "_learning.expected_error.expected_cross_entropy",
        "expected_error": "_learning.expected_error.expected_error",
        "optimal_size": "_learning.optimal_size.optimal_size",
        "scaling_law": "_learning.scaling_law.scaling_law",
    },
    "_memorizer": {"Memorizer": "_learning.memorizer.Memorizer"},
    "_multiperiodic": {"Multiperiodic": "_narrations.multiperiodic.Multiperiodic"},
    "_narration": {"Narration": "_narrations.base.Narration"},
    "_periods": {
        "GivenPeriods": "_frequencies.periods.GivenPeriods",
        "StandardPeriods": "_frequencies.periods.StandardPeriods",
    },
    "_rate_distortion": {"rate_distortion": "_learning.rate_distortion.rate_distortion"},
    "_scattering": {
        "DrawnHands": "_narrations.generators.given_hands.RandomHandRule",
        "Scattering": "_narrations.generators.random_hands.RandomHands",
    },
    "_skipping": {"Skipping": "_narrations.generators.aligned_hands.AlignedHands"},
    "_tampered": {"Tampered": "_narrations.tampered.Tampered"},
    "_walking": {"Walking": "_narrations.generators.given_hands.GivenHands"},
}


class _FormerModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        homes = _MOVED[self.__name__.removeprefix("santafe.")]
        if name not in homes:
            raise AttributeError(name)
        module, _, attribute = homes[name].rpartition(".")
        return getattr(importlib.import_module(f"santafe.{module}"), attribute)


def register_former_modules() -> None:
    """Unpickling imports `santafe` first, and then finds these as if they had been imported."""
    for name in _MOVED:
        sys.modules[f"santafe.{name}"] = _FormerModule(f"santafe.{name}")
