"""Inputs that are not vectors: strings, trees and graphs."""
