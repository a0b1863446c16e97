"""What the trainer makes of the machine that it runs on."""

import json
import subprocess
from pathlib import Path
from unittest import mock

import torch

from .. import devices, generate, project
from ..errors import UserError
from .support import CPU, InFolder


class Builds(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.object(project, "ROOT", self.folder))
        self.product, self.source = self.folder / "target/release/made", self.folder / "src/eval/shape.rs"
        for path in (self.product, self.source):
            path.parent.mkdir(parents=True)
            path.write_text("old")

    def with_cargo(self, made: Path, status: int = 0) -> Path:
        done = subprocess.CompletedProcess([], status, json.dumps({"filenames": [str(made)]}))
        with mock.patch("shutil.which", return_value="cargo"), mock.patch("subprocess.run", return_value=done):
            return project.built("made", "build")

    def without_cargo(self) -> Path:
        with mock.patch("shutil.which", return_value=None):
            return project.built("made", "build")

    def test_without_cargo_only_a_build_of_these_sources_is_used(self) -> None:
        self.assertRaisesRegex(UserError, "not built from these sources", self.without_cargo)
        for changed in (self.source, self.product):
            self.with_cargo(self.product)
            self.assertEqual(self.without_cargo(), self.product)
            changed.write_text("new")
            self.assertRaisesRegex(UserError, "not built from these sources", self.without_cargo)

    def test_what_cargo_built_is_used_and_not_what_lies_in_the_usual_place(self) -> None:
        (elsewhere := self.folder / "made").write_text("new")
        self.assertEqual(self.with_cargo(elsewhere), elsewhere)
        self.assertRaisesRegex(UserError, "could not build", self.with_cargo, self.product, status=101)


class Devices(InFolder):
    def test_a_gpu_is_chosen_only_if_it_runs_kernels(self) -> None:
        self.enterContext(mock.patch("torch.cuda.is_available", return_value=True))
        self.enterContext(mock.patch("torch.ones", return_value=torch.ones(1, 8, 3, 3)))
        self.assertEqual(devices.fastest().type, "cuda")
        failure = RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice")
        for kernel in ("torch.ones", "torch.nn.functional.conv2d"):
            with mock.patch(kernel, side_effect=failure):
                self.assertEqual(devices.fastest(), CPU)
        self.assertIn("cannot use the GPU: CUDA error: no kernel image", self.log.getvalue())

    def test_only_a_card_that_has_bfloat16_trains_in_it(self) -> None:
        for capability, expected in (((7, 5), torch.float32), ((8, 0), torch.bfloat16), ((9, 0), torch.bfloat16)):
            with mock.patch("torch.cuda.get_device_capability", return_value=capability):
                self.assertEqual(devices.working_type(torch.device("cuda")), expected)
                self.assertEqual(devices.working_type(CPU), torch.float32)

    def test_a_thread_lowers_its_priority_only_where_it_has_its_own(self) -> None:
        for platform, calls in (("linux", 1), ("darwin", 0), ("freebsd14", 0)):
            with mock.patch("sys.platform", platform), mock.patch("os.nice") as nice:
                generate.give_way()
            self.assertEqual(nice.call_count, calls)
