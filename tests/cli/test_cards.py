"""Finding graphics cards, and telling them apart from the processor."""
import pytest
from cards import pose
from product import cli


@pytest.mark.parametrize("extension, address", [
    ("cl_khr_pci_bus_info", "10000:c1:1f.7"),
    ("cl_nv_device_attribute_query", "0002:c1:1f.3"),
    ("cl_amd_device_attribute_query", "0000:c1:1f.3"),
])
def test_each_query_gives_the_pci_address(extension, address):
    details = cli("devices", "--device", "gpu", env=pose(pci=address, pci_query=extension)).stdout
    assert f"PCI address: {address}\n" in details


def test_a_driver_that_tells_no_address_gets_none():
    details = cli("devices", "--device", "gpu", env=pose()).stdout
    assert "Type: GPU" in details and "PCI address" not in details
