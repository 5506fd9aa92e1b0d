"""One SetFit training: `python setfit_peer.py MODEL TRAIN.csv TEST.csv`. Needs SetFit, and not godel."""

import csv
import json
import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

name, *files = sys.argv[1:]
train, test = (list(csv.DictReader(Path(file).read_text(encoding="utf-8").splitlines(keepends=True))) for file in files)
model = SetFitModel.from_pretrained(name)
with tempfile.TemporaryDirectory() as scratch:
    arguments = TrainingArguments(
        output_dir=scratch, num_iterations=20, save_strategy="no", report_to="none", show_progress_bar=False
    )
    start = time.perf_counter()
    Trainer(model=model, args=arguments, train_dataset=Dataset.from_list(train)).train()
    seconds = time.perf_counter() - start
predictions = model.predict([row["text"] for row in test])
right = sum(prediction == row["label"] for prediction, row in zip(predictions, test, strict=True))
print(json.dumps({"seconds": round(seconds), "accuracy": round(100 * right / len(test), 2)}))
