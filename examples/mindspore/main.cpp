// Calls the generated classes as the framework would.
#include <iostream>

#include "op_func_impl.h"

using namespace mindspore::ops;

static void Show(const std::string &op, Primitive attrs, const std::vector<InferInfo> &inputs) {
  auto primitive = std::make_shared<Primitive>(attrs);
  InferInfoPtrList infos;
  for (const InferInfo &input : inputs)
    infos.push_back(std::make_shared<InferInfo>(input));
  const OpFuncImpl &impl = *FuncImpls().at(op);
  try {
    ShapeArray shapes = impl.InferShape(primitive, infos);
    std::vector<TypeId> types = impl.InferType(primitive, infos);
    for (size_t at = 0; at < shapes.size(); at++) {
      std::cout << op << ": type " << types[at] << ", shape";
      for (int64_t dim : shapes[at])
        std::cout << " " << dim;
      std::cout << "\n";
    }
  } catch (const std::invalid_argument &error) {
    std::cout << "refused: " << error.what() << "\n";
  }
}

int main() {
  for (int64_t index : FuncImpls().at("BucketSum")->GetValueDependArgIndices())
    std::cout << "BucketSum reads the values of input " << index << "\n";
  const int32_t ids[] = {0, 0, 4};
  const InferInfo x{kNumberTypeFloat32, {kShapeDimAny, 64}};
  Show("BucketSum", {}, {x, {kNumberTypeInt32, {3}, ids}});
  Show("BucketSum", {}, {x, {kNumberTypeInt32, {3}}});
  Show("BucketSum", {}, {{kNumberTypeFloat32, {kShapeRankAny}}, {kNumberTypeInt32, {3}, ids}});
  Show("TopRows", {{{"k", int64_t{5}}}}, {x});
  Show("TopRows", {{{"k", int64_t{65}}}}, {x});
}
