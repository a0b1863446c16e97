"""Reads the ranges and the trials so far, as JSON, and prints the values that Optuna would try next."""

import json
import sys

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

question = json.load(sys.stdin)
ranges: dict[str, BaseDistribution] = {
    each["name"]: IntDistribution(int(each["low"]), int(each["high"]), log=each["log"])
    if each["whole"]
    else FloatDistribution(each["low"], each["high"], log=each["log"])
    for each in question["parameters"]
}
optuna.logging.set_verbosity(optuna.logging.ERROR)
# Seeded by the trial's number, so that a study that was interrupted goes on as it would have.
sampler = optuna.samplers.TPESampler(seed=len(question["trials"]))
study = optuna.create_study(direction="maximize", sampler=sampler)
for trial in question["trials"]:
    study.add_trial(optuna.create_trial(params=trial["values"], distributions=ranges, value=trial["score"]))
print(json.dumps(study.ask(ranges).params))
