# A project of its own, which uses an installed facetally.
cmake_minimum_required(VERSION 3.16)
project(webcam LANGUAGES CXX)

find_package(facetally REQUIRED)
add_executable(webcam webcam.cpp)
target_link_libraries(webcam PRIVATE facetally::facetally)
