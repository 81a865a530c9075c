"""Each kernel, with sizes that fill no tile, and with operands in each order."""

import unittest

from tests.backends.gpu.matrix.products import Products


def add_orders(products: Products) -> None:
    for left in ("mk", "km"):
        for right in ("kn", "nk"):
            products.dot(left, right, m=72, n=88, k=104)


class MatrixTest(unittest.TestCase):
    def test_bf16(self) -> None:
        products = Products("bf16")
        add_orders(products)
        products.dot("mk", "kn", m=67, n=93, k=101)  # Through registers.
        products.dot("mk", "kn", m=70, n=92, k=102)  # In pieces of four and eight bytes.
        products.dot("mbk", "nbk", b=3, m=50, n=72, k=56)
        products.dot("mjk", "knj", weight=True, m=75, n=61, j=5, k=24)
        products.check()

    def test_f16_in_large_tiles(self) -> None:
        products = Products("f16")
        products.dot("mk", "kn", m=1400, n=1400, k=72)
        products.check()

    def test_tf32(self) -> None:
        products = Products("f32")
        add_orders(products)
        products.dot("mk", "kn", m=67, n=93, k=101)
        products.check("--allow-tf32")

    def test_f32(self) -> None:
        products = Products("f32")
        add_orders(products)
        products.dot("bkm", "bkn", b=5, m=37, n=51, k=59)
        products.check()

    def test_other_types(self) -> None:
        for element, accumulator in (("f64", "f64"), ("i64", "i64"), ("i8", "i32"), ("i16", "i16")):
            with self.subTest(element):
                products = Products(element, accumulator)
                products.dot("mk", "kn", m=67, n=92, k=100)
                products.check()

    def test_few_rows(self) -> None:
        for element in ("bf16", "f32"):
            products = Products(element)
            products.dot("mk", "kn", weight=True, m=1, n=75, k=264)
            products.dot("mk", "kn", m=1, n=75, k=264)
            products.dot("mk", "kn", weight=True, m=7, n=150, k=520)
            products.check()

    def test_split_depth(self) -> None:
        for element in ("bf16", "f32"):
            products = Products(element)
            products.dot("km", "kn", m=8, n=16, k=20011)
            products.check()

    def test_convolutions(self) -> None:
        for element in ("bf16", "f32"):
            products = Products(element)
            products.convolution((2, 9, 10, 16), (3, 3, 16, 24))
            products.convolution((1, 41, 39, 3), (5, 5, 3, 20), stride=2)
            products.convolution((1, 7, 8, 16), (3, 3, 8, 48), dilation=2)
            products.convolution((1, 7, 8, 16), (3, 3, 1, 16))
            products.check()


if __name__ == "__main__":
    unittest.main()
