"""BERT and XLM-R in this process, on CTranslate2 and without PyTorch."""
