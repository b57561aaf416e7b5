"""Turn a folder of cell images into a table of measures, keeping each row's file."""
