# Messages go to standard error; the log file also has times and tracebacks.
version: 1
disable_existing_loggers: false
formatters:
  timed:
    format: "%(asctime)s %(levelname)s %(name)s: %(message)s"
handlers:
  console:
    class: logging.StreamHandler
    level: INFO
  file:
    class: logging.FileHandler
    formatter: timed
    filename: ${hydra.runtime.output_dir}/${hydra.job.name}.log
    encoding: utf-8
    errors: backslashreplace
root:
  level: WARNING
  handlers: [console, file]
loggers:
  jointmc:
    level: DEBUG
  hydra_plugins:
    level: INFO
  urllib3:
    level: ERROR
