"""The window never lets the processor pass for a card that has no driver."""
import shutil

import atspi_driver as ui
from cards import Machine


def test_a_card_without_a_driver_is_named_until_it_is_gone(launch, tmp_path):
    machine = Machine(tmp_path / "sys")
    card = machine.add_pci("0000:01:00.0", "1002:9996", "radeon")
    window = launch(env={**machine.env, "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"})
    window.text("Only the processor is tested", "AMD Radeon HD 8470D")
    window.activate("play")
    window.press("What to Do…")
    window.dialog("mesa-opencl-icd")

    shutil.rmtree(card)
    window.answer("Look Again")
    window.wait_for_no_dialog()
    ui.wait(lambda: not any("Only the processor" in label for label in window.labels()),
            "the notice to go")
