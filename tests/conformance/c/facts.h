/* A number that the compiler has worked out. build.rs reads these from the object file, so the
 * target need not run. */
struct fact {
    unsigned long long kind; /* 0: not negative, 1: negative, 2: float, 3: double */
    unsigned long long integer;
    double real;
};

#define INTEGER(x) _Generic((x), float: 0, double: 0, default: (x))
#define FACT(x) \
    { _Generic((x), float: 2, double: 3, default: INTEGER(x) < 0), INTEGER(x), (x) }
