#line 1 "a.cu"
#define BOTH __host__ __device__
#define MAKE(name, ...) __global__ void name##_k(int* p) { *p = __VA_ARGS__; } void name() { puts(#name); }
#define LOG(f, ...) printf(f, ##__VA_ARGS__ __VA_OPT__(, 0))
using namespace std;
typedef texture<float, 2> Image; static Image image;
namespace a::b { extern "C" { int n = 1'000, (*f)(int); const char* s = R"x(})x"; } }
enum class E : int { x, y = 2 } e;
template <int N, bool B = N < 3> struct S final : public T<N> {
    S() {} S(const S& o); S(int n) try : m{n} {} catch (...) {} virtual ~S();
    virtual void show() const = 0; BOTH int operator()(int) const; static const int c = 1; int m : 3;
    union { float f; } u;
};
template <int N, bool B> int S<N, B>::operator()(int n) const { return n; }
MAKE(one, 1,
#pragma unroll
     2)
template <class T, class... R> __global__ void k(T* p, R... r) { *p = S<1>()(tex2D(image, 0, 0)); }
template <class T> __global__ void k(T p) {}
template <class T> void start(T* p) {
    for (int i = 0; i < 2; ++i) switch (i) { case 1: do k<T><<<1, 1>>>(p); while (0); default: LOG("x"); }
}
template void start<int>(int*);
