"""What experiment trackers save: TensorBoard, MLflow, Weights & Biases, and Hugging Face's Trainer."""
