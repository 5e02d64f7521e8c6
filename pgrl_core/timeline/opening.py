Opened=open_source=save_run=None
