"""J3: is the candidate a well-formed router?"""

from godel.judges.evidence import Structure
from godel.judges.finding import Finding


def structure(structure: Structure) -> Finding:
    faults = []
    for tensor in structure.tensors:
        if tensor.shape != tensor.expected:
            faults.append(f"{tensor.name} has shape {tensor.shape} (needs {tensor.expected})")
        if not tensor.finite:
            faults.append(f"{tensor.name} holds NaN or infinity (must be finite)")
        if tensor.name.endswith("scales") and not tensor.positive:
            faults.append(f"{tensor.name} holds 0 or less (must be positive)")
    if not structure.finite_logits:
        faults.append("logits hold NaN or infinity (must be finite)")
    needed = min(1, structure.confident_before)
    confident = f"{structure.confident_after:,} confident answers (needs {needed})"
    if structure.confident_after < needed:
        faults.append(confident)
    sound = f"{len(structure.tensors)} tensors and the logits are finite and well formed; {confident}"
    return Finding(not faults, "; ".join(faults) or sound)
