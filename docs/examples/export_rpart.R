export_rpart <- function(fit, file, data = eval(fit$call$data, environment(fit$terms))) {
  # Rows to predict: training rows, then one at each split with other values of its variable.
  rows <- model.frame(fit$terms, data, na.action = na.pass, xlev = attr(fit, "xlevels"))[names(fit$where), ]
  inner <- which(fit$frame$var != "<leaf>")
  own <- cumsum(c(1, 1 + (fit$frame$ncompete + fit$frame$nsurrogate)[inner]))
  varied <- lapply(head(seq_along(inner), 200), function(k) {
    name <- fit$frame$var[inner[k]]; x <- rows[[name]]
    values <- if (is.numeric(x)) c(fit$splits[own[k], "index"], -1e300, 1e300) else unique(x)
    row <- rows[rep(which.min(ifelse(fit$where > inner[k], fit$where, NA)), length(values) + 1), ]
    row[[name]] <- values[seq_len(nrow(row))]; row })
  asked <- do.call(rbind, c(list(head(rows, 500)), varied))

  parts <- c(
    list(rpart.export = 1, method = fit$method, arguments = names(fit$call),
         response = deparse1(fit$terms[[2]]), classes = attr(fit, "ylevels"),
         predictors = names(fit$ordered), ordered = names(which(fit$ordered)),
         node = rownames(fit$frame), split.names = rownames(fit$splits), splits = fit$splits,
         csplit = fit$csplit, csplit.rows = nrow(fit$csplit), last.cp = min(fit$cptable[, 1]),
         predicted = predict(fit, asked, "vector")),
    asked = lapply(asked[names(fit$ordered)], as.numeric),
    frame = fit$frame, control = fit$control, parms = fit$parms, levels = attr(fit, "xlevels"))
  cells <- function(v) paste(if (is.double(v)) sprintf("%.17g", v) else v, collapse = "\t")
  writeLines(enc2utf8(paste(names(parts), sapply(parts, cells), sep = "\t")), file, useBytes = TRUE)
}
