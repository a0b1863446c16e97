"""Files of every version open, and bad ones are refused."""

import argparse
import gzip
from pathlib import Path

from .. import batches, checkpoint, margins, progress, project, recipe, weights
from ..errors import UserError
from ..shape import CHANNELS, Shape
from .support import CPU, TOY, TOY_SHAPE, InFolder

FIXTURES = Path(__file__).parent / "fixtures"


class Versions(InFolder):
    def unpacked(self, name: str) -> Path:
        (path := self.folder / name).write_bytes(gzip.decompress((FIXTURES / f"{name}.gz").read_bytes()))
        return path

    def test_recipes(self) -> None:
        first, second, third = (recipe.load(FIXTURES / f"recipe-{version}.toml") for version in (1, 2, 3))
        self.assertEqual((first.last.deep_share, first.last.deep_plies, first.last.shape), (1, 1, Shape(1)))
        self.assertEqual(first.last.model_copy(update={"window": 12}).oldest_round(16), 5)
        self.assertEqual((second.last.steps, second.last.games, second.last.shape), (40, {6: 100, 7: 20}, TOY_SHAPE))
        self.assertEqual([(leg.rounds, leg.strangers) for leg in third.legs], [(4, 0), (6, 0.5)])
        said = f"{FIXTURES / 'recipe-2.toml'} asks for a teacher, and the run goes on without\n"
        self.assertEqual(self.log.getvalue(), said)

    def test_reanalysis_in_a_leg_of_an_old_recipe_is_left_out(self) -> None:
        text = (FIXTURES / "recipe-2.toml").read_text()
        (path := self.folder / "old.toml").write_text(f"{text}[[legs]]\nrounds = 9\nreanalysis = 0.5\n")
        self.assertEqual(recipe.load(path).last.rounds, 9)
        self.assertIn("asks for reanalysis, and the run goes on without", self.log.getvalue())

    def test_checkpoints(self) -> None:
        for version, shape in ((1, Shape(1)), (2, TOY_SHAPE), (3, TOY_SHAPE)):
            opened = checkpoint.load(self.unpacked(f"checkpoint-{version}.pt"), shape, CPU)
            self.assertEqual((opened.rounds, opened.history[0]["size"]), (1, 6))
            parts = opened.optimiser.state().values()
            self.assertEqual([part["policy"].unique().tolist() for part in parts], [[1], [2], [3]])
        said = f"{self.folder / 'checkpoint-2.pt'} has a teacher, and the run goes on without\n"
        self.assertEqual(self.log.getvalue(), said)

    def test_progress(self) -> None:
        for version in (1, 2):
            opened = progress.load(self.unpacked(f"progress-{version}.pt"), TOY_SHAPE, CPU)
            assert opened
            self.assertEqual((opened.rounds, opened.history[0]["size"]), (1, 6))
            self.assertEqual(opened.optimiser.average["policy"].unique().tolist(), [3])
        said = f"{self.folder / 'progress-1.pt'} has a teacher, and the run goes on without\n"
        self.assertEqual(self.log.getvalue(), said)


class Files(InFolder):
    def test_the_default_recipe_has_the_shape_of_the_shipped_weights(self) -> None:
        self.assertEqual(recipe.load(project.DEFAULT_RECIPE).last.shape, weights.load(project.SHIPPED_WEIGHTS).shape)

    def test_a_recipe_reads_the_same_however_it_was_saved(self) -> None:
        for encoding in ("utf-8-sig", "utf-16", "latin-1"):
            (path := self.folder / "saved.toml").write_text(f"# Größe\n{TOY.read_text()}", encoding, newline="\r\n")
            self.assertEqual(recipe.load(path), recipe.load(TOY))

    def test_a_bad_recipe_is_refused_with_the_place_and_the_cause(self) -> None:
        path, text = self.folder / "bad.toml", TOY.read_text()
        for old, new, cause in (
            ("version = 3", "", "`version`: Field required"),
            ("version = 3", "version = 4", "`version`: .* equal to 3"),
            ("bits = 8", "bits = 12", "`bits`: .*8 or 16"),
            ("batch = 64", "batch = 6.4", "`batch`: .*integer"),
            ("second_taps = 1", "second_taps = true", "`second_taps`: .*integer"),
            ("batch = 64", "batsh = 64", "`batch`: Field required; `batsh`: Extra"),
            ("cooldown = 0.3", "cooldown = nan", "`cooldown`: .*finite"),
            ("6 = 100", "17 = 100", "`games.17.*equal to 16"),
            ("* diagonal", "* diagonl", "`servers.area.*diagonl"),
            ("liberties = 3", "liberties = 0", "`servers.liberties`: .*equal to 1"),
            ("seed = 1", "seed = ", "line 3"),
            ("# end", "teacher_share = 0", "`teacher_share`: Extra"),
            ("# end", "[legs]", "`legs`: .*list"),
            ("# end", "[[legs]]\nrounds = 1", "number 1: `rounds` counts from the start"),
            ("# end", "[[legs]]\nrounds = 99\nblocks = 2", "`blocks`.* hold for the whole run"),
            ("# end", "[[legs]]\nrounds = 98\n[[legs]]\nrouns = 99", "number 2: `rouns`"),
        ):
            path.write_text(f"{text}# end".replace(old, new))
            with self.assertRaisesRegex(UserError, f"bad.toml.*{cause}"):
                recipe.load(path)

    def test_other_bad_files_are_refused_by_name(self) -> None:
        with self.assertRaisesRegex(UserError, "empty.weights has 0 blocks"):
            weights.decode(weights.HEADER.pack(weights.MAGIC, 1, CHANNELS, 0) + bytes(4), "empty.weights")
        for data in (b"", b"PTWEIGHT", project.SHIPPED_WEIGHTS.read_bytes()[:-1]):
            (path := self.folder / "bad.bin").write_bytes(data)
            self.assertRaisesRegex(UserError, "bad.bin", weights.load, path)
            self.assertRaisesRegex(UserError, "bad.bin", checkpoint.load, path, TOY_SHAPE, CPU)
            self.assertRaisesRegex(UserError, "bad.bin", progress.load, path, TOY_SHAPE, CPU)
            self.assertRaisesRegex(UserError, "bad.bin", batches.dataset, 6, [path])

    def test_a_picture_that_cannot_be_written_is_refused_before_any_match(self) -> None:
        self.assertEqual(margins.picture(str(self.folder / "a.PNG")), self.folder / "a.PNG")
        for name, cause in (("nowhere/a.png", "cannot write in"), ("a.xyz", "no kind of picture"), ("a", "no kind")):
            with self.assertRaisesRegex(argparse.ArgumentTypeError, cause):
                margins.picture(str(self.folder / name))
