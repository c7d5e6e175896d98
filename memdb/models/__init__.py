"""How models run: BERT and XLM-R on CTranslate2 with no PyTorch, or anything behind an endpoint. Private."""
