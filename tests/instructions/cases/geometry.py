"""Instructions that combine the components of vectors and matrices."""
import itertools
import operator

from .operands import ordinary
from .oracle import ONE, TWO, UNBOUNDED, ZERO, Real, computed, dot, sqrt, total
from .shader import Shader, componentwise
from .shapes import DVEC2, DVEC3, DVEC4, F32, F64, matrix

subtract, scale, divide = map(componentwise, (operator.sub, operator.mul, operator.truediv))


def listed(x):
    return x if isinstance(x, list) else [x]


def length(x):
    return sqrt(dot(x, x)) if isinstance(x, list) else computed(abs(x.value), x.error)


def decided_by(test, result):
    """Where `test` is too close to zero, an approximation may take the other side."""
    if abs(test.value) > test.error * 2.0**-20:
        return result
    return componentwise(lambda x: Real(x.value, UNBOUNDED))(result)


def face_forward(n, i, reference):
    side = dot(listed(reference), listed(i))
    flip = componentwise(operator.neg)
    return decided_by(side, flip(flip(n)) if side.value < 0 else flip(n))


def reflect(i, n):
    return subtract(i, scale(TWO * dot(listed(n), listed(i)), n))


def refract(i, n, eta):
    cosine = dot(listed(n), listed(i))
    k = ONE - eta * eta * (ONE - cosine * cosine)
    if k.value < 0:
        return decided_by(k, componentwise(lambda _: computed(0.0, 0))(i))
    return decided_by(k, subtract(scale(eta, i), scale(eta * cosine + sqrt(k), n)))


def cross(a, b):
    return [a[j] * b[k] - b[j] * a[k] for j, k in ((1, 2), (2, 0), (0, 1))]


def transpose(m):
    return [list(row) for row in zip(*m)]


def matrix_times_vector(m, v):
    return [dot(row, v) for row in transpose(m)]


def cofactor(m, column, row):
    minor = [[x for j, x in enumerate(c) if j != row] for i, c in enumerate(m) if i != column]
    return -determinant(minor) if (column + row) % 2 else determinant(minor)


def determinant(m):
    if len(m) == 1:
        return m[0][0]
    return total(m[column][0] * cofactor(m, column, 0) for column in range(len(m)))


def inverse(m):
    size, d = range(len(m)), determinant(m)
    if d.value == ZERO.value:
        return None
    return [[cofactor(m, row, column) / d for row in size] for column in size]


def lengths(s, type_):
    a, b = s.operands(type_, 2)
    s.test("Length", F64, [a], length)
    s.test("Distance", F64, [a, b], lambda x, y: length(subtract(x, y)))
    s.test("Normalize", type_, [a], lambda x: divide(x, length(x)))


def directions(s, type_, eta_type):
    a, b, c = s.operands(type_, 3)
    s.test("FaceForward", type_, [a, b, c], face_forward)
    s.test("Reflect", type_, [a, b], reflect)
    s.test("Refract", type_, [a, b, s.operand(eta_type)], refract)


def vector_products(s, type_):
    a, b = s.operands(type_, 2)
    s.test("OpDot", F64, [a, b], dot)
    s.test("OpVectorTimesScalar", type_, [a, s.operand(F64)], scale)
    if type_ == DVEC3:
        s.test("Cross", type_, [a, b], cross)


def matrix_products(s, columns, rows):
    type_ = matrix(columns, rows)
    column_type, row_type = type_.parts[0], matrix(rows, columns).parts[0]
    m, column, row = (s.operand(t) for t in (type_, column_type, row_type))
    s.test("OpMatrixTimesScalar", type_, [m, s.operand(F64)], scale)
    s.test("OpMatrixTimesVector", column_type, [m, row], matrix_times_vector)
    s.test("OpVectorTimesMatrix", row_type, [column, m], lambda v, x: [dot(v, c) for c in x])
    s.test("OpOuterProduct", type_, [column, row], lambda c, r: [scale(c, x) for x in r])


def matrix_times_matrix(s, rows, inner, columns):
    s.test("OpMatrixTimesMatrix", matrix(columns, rows),
           [s.operand(matrix(inner, rows)), s.operand(matrix(columns, inner))],
           lambda a, b: [matrix_times_vector(a, column) for column in b])


def inversion(s, size):
    m = s.operand(matrix(size, size), ordinary)
    s.test("Determinant", F64, [m], determinant, any_order=True)
    s.test("MatrixInverse", m.type, [m], inverse, any_order=True)


def _calls(long):
    sizes = (2, 3, 4)
    if long:
        for type_ in (F64, DVEC2, DVEC3, DVEC4):
            yield from ((lengths, type_), (directions, type_, F64), (directions, type_, F32))
        yield from ((vector_products, type_) for type_ in (DVEC2, DVEC3, DVEC4))
        yield from ((matrix_products, *shape) for shape in itertools.product(sizes, sizes))
        yield from ((matrix_times_matrix, *shape) for shape in itertools.product(sizes, repeat=3))
        yield from ((inversion, size) for size in sizes)
    else:
        yield from ((lengths, F64), (lengths, DVEC2), (directions, F64, F32),
                    (directions, DVEC2, F64), (vector_products, DVEC3), (matrix_products, 2, 3),
                    (matrix_times_matrix, 3, 4, 2), (inversion, 2), (inversion, 4))


def shaders(long):
    for function, *arguments in _calls(long):
        s = Shader("_".join([function.__name__, *(str(getattr(x, "name", x)) for x in arguments)]))
        function(s, *arguments)
        yield s
