# Reads cases as JSON on standard input, and writes what pROC computes for each.
suppressMessages(library(pROC))

compute_case <- function(case) {
  rows <- rep(seq_along(case$yTrue), unlist(case$weights))
  create_roc <- function(scores) roc(unlist(case$yTrue)[rows], unlist(scores)[rows], levels = c(0, 1), direction = "<")
  base <- create_roc(case$base)
  following <- create_roc(case$`next`)
  paired <- roc.test(following, base, method = "delong", paired = TRUE, conf.level = case$confidence)
  independent <- suppressWarnings(roc.test(following, base, method = "delong", paired = FALSE))
  area <- as.numeric(auc(base))
  # pROC's interval is symmetric. This one has the same variance, on the logit scale.
  radius <- qnorm((1 + case$confidence) / 2) * sqrt(var(base, method = "delong")) / (area * (1 - area))
  points <- coords(base, "all", ret = c("specificity", "sensitivity"))
  list(
    auc = area,
    aucInterval = plogis(qlogis(area) + c(-radius, radius)),
    z = unname(paired$statistic),
    pValue = paired$p.value,
    changeInterval = as.numeric(paired$conf.int),
    independentZ = unname(independent$statistic),
    sensitivityAtSpecificity = max(points$sensitivity[points$specificity >= 0.5]),
    specificityAtSensitivity = max(points$specificity[points$sensitivity >= 0.75])
  )
}

cases <- jsonlite::fromJSON(readLines(file("stdin"), warn = FALSE), simplifyVector = FALSE)
cat(jsonlite::toJSON(lapply(cases, compute_case), auto_unbox = TRUE, digits = I(17)))
