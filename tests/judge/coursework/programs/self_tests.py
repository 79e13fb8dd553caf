import doctest
import unittest


def double(number):
    """
    >>> double(4)
    8
    """
    return 2 * number


class Doubling(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(double(0), 0)


print(doctest.testmod().attempted, unittest.main(exit=False).result.wasSuccessful())
