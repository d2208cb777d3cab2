# Reads cases as JSON on standard input, and writes what pROC computes for each.
suppressMessages(library(pROC))

compute_case <- function(case) {
  rows <- rep(seq_along(case$yTrue), unlist(case$weights))
  create_roc <- function(scores) roc(unlist(case$yTrue)[rows], unlist(scores)[rows], levels = c(0, 1), direction = "<")
  base <- create_roc(case$base)
  test <- roc.test(create_roc(case$`next`), base, method = "delong", paired = TRUE)
  interval <- as.numeric(ci.auc(base, conf.level = case$confidence, method = "delong"))
  list(auc = interval[2], aucInterval = interval[c(1, 3)], z = unname(test$statistic), pValue = test$p.value)
}

cases <- jsonlite::fromJSON(readLines(file("stdin"), warn = FALSE), simplifyVector = FALSE)
cat(jsonlite::toJSON(lapply(cases, compute_case), auto_unbox = TRUE, digits = I(17)))
