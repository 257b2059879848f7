"""Pictures, strings, trees and graphs as cards, and their editors."""
