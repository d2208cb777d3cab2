"""Real predictions for the examples, made by cross-validation on data sets that come with scikit-learn."""

from pathlib import Path

import pandas as pd
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def create_logistic_model():
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def main(directory: Path) -> dict[str, dict[str, list]]:
    """Returns the two models' scores for the tumours."""
    directory.mkdir(parents=True, exist_ok=True)
    x, y = datasets.load_digits(return_X_y=True)
    for name, model in {"digits-bayes": GaussianNB(), "digits-logistic": create_logistic_model()}.items():
        pd.DataFrame({"y_true": y, "y_pred": cross_val_predict(model, x, y)}).to_csv(directory / f"{name}.csv", index=False)

    # With only a few of the features, the models make enough errors to draw.
    iris = datasets.load_iris()
    shares = cross_val_predict(create_logistic_model(), iris.data[:, :2], iris.target, method="predict_proba").round(4)
    table = pd.DataFrame(shares, columns=[f"prob_{name}" for name in iris.target_names])
    table.insert(0, "y_true", iris.target_names[iris.target])
    table.to_csv(directory / "iris.csv", index=False)

    tumours = datasets.load_breast_cancer()
    malignant = (tumours.target == 0).astype(int)
    scores = {}
    for name, model, features in [("size", create_logistic_model(), [0, 1]), ("texture", LinearDiscriminantAnalysis(), [1, 4])]:
        score = cross_val_predict(model, tumours.data[:, features], malignant, method="predict_proba")[:, 1].round(4)
        table = pd.DataFrame({"y_true": tumours.target_names[tumours.target], "score": score})
        table.to_csv(directory / f"tumours-{name}.csv", index=False)
        scores[name] = {"yTrue": malignant.tolist(), "yScore": score.tolist()}
    return scores
