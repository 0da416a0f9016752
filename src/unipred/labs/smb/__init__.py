"""Labs and figures of the chapter on entropy and the Shannon-McMillan-Breiman theorem."""

from unipred.labs.smb.entropy import conditional_entropies, price_of_a_mistake
from unipred.labs.smb.paths import conditional_smb, smb_chain, smb_sandwich, smb_sources
from unipred.labs.smb.typical import strings_and_probability, typical_sets

__all__ = [
    "conditional_entropies",
    "conditional_smb",
    "price_of_a_mistake",
    "smb_chain",
    "smb_sandwich",
    "smb_sources",
    "strings_and_probability",
    "typical_sets",
]
